"""What `fanline setup` and `fanline doctor` check, one module for each subject."""
