std = "lua54"
max_line_length = 120
exclude_files = { "target" }

local leaves = { "action", "condition", "list", "score" }
files["scripts"] = { read_globals = leaves }
files["examples"] = { read_globals = leaves }
