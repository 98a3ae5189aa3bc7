std = "lua54"
max_line_length = 120
exclude_files = { "target" }

local leaves = { "action", "condition", "list", "score", "vec" }
files["scripts"] = { read_globals = leaves }
files["tests/formats"] = { read_globals = leaves }
files["examples"] = { read_globals = leaves }
files["templates"] = { read_globals = leaves }
files["engines/game"] = { read_globals = leaves }
files["engines/love"] = { std = "luajit+love" }
files["**/worlds/**"] = { read_globals = { "paths", "vec" } }

-- Definition files declare classes for the language server, and never use them.
files["luals"] = { ignore = { "241" } }
files["crates/runtime/src/manifest/built_in.lua"] = { ignore = { "241" } }
files["crates/world/src/lua/definitions.lua"] = { ignore = { "241" } }
