"""A study in Label Studio: the services, the connection and the projects."""
