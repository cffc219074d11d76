"""Short programs that each show one feature. `ecs-engine example` lists, runs and copies them."""
