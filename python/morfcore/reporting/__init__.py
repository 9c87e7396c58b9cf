"""The web page about a model. `page` puts it together from sections, which have a module each."""
