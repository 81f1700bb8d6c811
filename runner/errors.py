"""The exit statuses, and the errors that end in one."""

import click

CLEAN, FINDINGS, USAGE, UNTRUSTED, INTERRUPTED = 0, 1, 2, 3, 130


class Misuse(click.ClickException):
    exit_code = USAGE


class Untrusted(click.ClickException):
    exit_code = UNTRUSTED
