"""The HTTP server: its own API, Rasa's protocol and the playground."""
