"""The bundled tasks, and the export of any task as a workspace for an agent. docs/suite.md describes both."""
