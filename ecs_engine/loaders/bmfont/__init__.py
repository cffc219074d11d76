"""AngelCode's BMFont format, in its text, XML and binary forms."""
