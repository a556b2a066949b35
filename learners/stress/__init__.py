"""From words to stress grammars."""
