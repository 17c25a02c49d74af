"""From people's answers to labels: acceptance, voting, agreement and failures."""
