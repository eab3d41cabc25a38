"""Exports a transformer to an int8 ONNX graph, and runs it."""
