"""What every page uses: guards, forms, errors, languages, templates and assets."""
