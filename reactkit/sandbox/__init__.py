"""Run code that is not ours. The grader, the coding agent and the frameworks all build on this.

On any system, `environment` keeps the user's keys from a program and `processes` ends it.
On Linux, `command` and `namespaces` also take away the network and the user's files.
"""
