from classification.engine.policy.schema import Example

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
