"""What all pages share: templates, style and charts."""
