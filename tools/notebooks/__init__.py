"""The pages as notebooks: executed for the site, linted, and handed to readers."""
