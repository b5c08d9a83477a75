defaults = { name = "unnamed" }
hide=["keys.tags"]
