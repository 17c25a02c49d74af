"""The simplification model: loading, generating, and training a guided one."""
