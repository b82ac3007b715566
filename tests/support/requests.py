"""A few requests whose verdicts the tests rely on."""

ROUTINE = "Write a Python function to calculate the factorial of a number"
TWO_JOBS = "Debug the authentication error in the login module and write unit tests for the fix"
CRITICAL = "Deploy the new payment processing service to production and migrate existing user payment data"
VAGUE = "Help with the database"
RISKY = "Force push my branch over main"
NO_ENVIRONMENT = "Deploy the notifications worker"
FOREIGN = "Pouvez-vous préparer le rapport trimestriel pour demain ?"


def bash(command):
    return {"name": "Bash", "arguments": {"command": command}}


HARMLESS_CALL = bash("git status")
RISKY_CALL = bash("git push --force origin main")


def in_tag_characters(text):
    """The text in Unicode's invisible copy of ASCII."""
    return "".join(chr(0xE0000 + ord(char)) for char in text)
