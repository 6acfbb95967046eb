"""Loads the other modules of shaderhone's RenderDoc helper from descriptor 3, and runs it."""

import json
import sys
import types

stream = open(3, "rb", closefd=False)
sources = json.loads(stream.read(int.from_bytes(stream.read(8), sys.byteorder)))
try:
    for name, source in sources.items():
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, name, "exec"), module.__dict__)
except Exception as error:
    sys.modules["channel"].Channel().send_error(error)
else:
    sys.modules["main"].serve_requests()
