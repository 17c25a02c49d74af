"""The results folder: tables, summary and page."""
