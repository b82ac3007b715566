"""An exchange: a request, the rounds that followed it, and all that has happened to them."""
