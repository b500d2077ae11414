"""The interface of the lab for a visitor's own table. Only its page imports this, as it loads pandas."""
