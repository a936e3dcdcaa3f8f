"""The log of erasure requests, which a restore applies again to an older backup."""

from sqlalchemy import Column, Double, LargeBinary, Table, Text

from bot.database.tables import metadata

erasures = Table(
    "erasures",
    metadata,
    Column("user_digest", LargeBinary, primary_key=True),  # an HMAC of the user's ID
    Column("requested_at", Double, primary_key=True),
    Column("salt", Text, nullable=False),
)
