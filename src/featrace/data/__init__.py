"""Where rows come from: simulated samples, and a user's own table."""
