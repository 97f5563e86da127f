"""What a prompt, a specification file or the reasoning says of a specification's elements."""
