"""What several features share: command options, form fields, phrases, and the screens that they link to."""
