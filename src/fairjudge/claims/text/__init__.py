"""What all three jobs share: cutting prose into statements, their plain form, and the stance that they take."""
