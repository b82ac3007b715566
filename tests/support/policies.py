from classification.engine.policy.schema import Example

# Whatever the default policy would route, this one holds for LOW_CONFIDENCE, whichever weights the model has: the
# caution keeps every probability under 1. Only a category that a person chose has the probability 1.
CAUTIOUS = {"extends": "default", "model": {"caution": 2}, "thresholds": {"probability": 1, "no_match": 0}}

SHOP = [
    *(
        Example(text, "delivery")
        for text in (
            "Where is my parcel?",
            "My package has not arrived yet",
            "The courier never turned up",
            "When will my order be delivered?",
            "Can I track the shipment?",
            "The delivery is three days late",
        )
    ),
    *(
        Example(text, "billing")
        for text in (
            "I was charged twice",
            "Can I have a copy of my invoice?",
            "There is a fee on my bill that I don't recognise",
            "My card was declined at checkout",
            "Why is the invoice higher than the quote?",
            "The VAT on my receipt is wrong",
        )
    ),
]
