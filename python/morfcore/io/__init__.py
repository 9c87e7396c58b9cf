"""Users' files and objects: what each is, and how it is read and written."""
