"""Stand-ins for a desktop, an application and a language model, which need no screen."""
