"""Mock data, and one fit of them. A change here runs every fit again."""
