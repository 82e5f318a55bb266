"""Matter: tables and their readers. Each yields the same plain rows."""
