"""Pictures of a view in its buffer: a `Scene` becomes a `Grid`, drawn as text or as SVG."""
