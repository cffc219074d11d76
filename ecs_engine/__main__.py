"""`python -m ecs_engine` is the `ecs-engine` command."""

from ecs_engine.cli import main

if __name__ == "__main__":
    main()
