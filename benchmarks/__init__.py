"""Speed and memory beside their goals. Each topic is a module with a `main(quick)`."""
