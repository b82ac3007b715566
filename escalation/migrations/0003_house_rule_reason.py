from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("escalation", "0002_warnings_are_events"),
    ]

    operations = [
        migrations.AlterField(
            model_name="escalation",
            name="reason",
            field=models.CharField(
                choices=[
                    ("CRITICAL_RISK_LEVEL", "CRITICAL_RISK_LEVEL"),
                    ("HIGH_RISK_LEVEL", "HIGH_RISK_LEVEL"),
                    ("EARLIER_HOLD", "EARLIER_HOLD"),
                    ("HOUSE_RULE", "HOUSE_RULE"),
                    ("CATEGORY_MATCH_FAILURE", "CATEGORY_MATCH_FAILURE"),
                    ("LOW_CONFIDENCE", "LOW_CONFIDENCE"),
                    ("CLARIFICATION_LIMIT", "CLARIFICATION_LIMIT"),
                    ("REQUESTED", "REQUESTED"),
                    ("TIMEOUT_FALLBACK", "TIMEOUT_FALLBACK"),
                    ("CONTRADICTORY", "CONTRADICTORY"),
                    ("AMBIGUOUS_REFERENCE", "AMBIGUOUS_REFERENCE"),
                    ("LOW_CONFIDENCE_AMBIGUOUS_INPUT", "LOW_CONFIDENCE_AMBIGUOUS_INPUT"),
                    ("UNDERSPECIFIED", "UNDERSPECIFIED"),
                    ("TIE_BREAKING_FAILURE", "TIE_BREAKING_FAILURE"),
                    ("MULTI_INTENT", "MULTI_INTENT"),
                    ("REVIEWER_QUESTION", "REVIEWER_QUESTION"),
                    ("EMPTY_INPUT", "EMPTY_INPUT"),
                    ("MALFORMED_INPUT", "MALFORMED_INPUT"),
                    ("UNCLARIFIED_INPUT", "UNCLARIFIED_INPUT"),
                    ("CANCELLED", "CANCELLED"),
                    ("DENIED", "DENIED"),
                    ("REVIEW_EXPIRED", "REVIEW_EXPIRED"),
                ],
                max_length=40,
            ),
        ),
    ]
