"""Training the language head, which tells English from other languages. Its examples teach no other head."""
