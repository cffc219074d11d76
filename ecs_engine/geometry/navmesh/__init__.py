"""Navigation meshes. `mesh.NavMesh` is the way in; nothing here knows of entities."""
