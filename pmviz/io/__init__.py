"""Tables, sound files and the microphone."""
