/* A game that has a Lua of its own, and calls that from within one of our scripts. It is given that Lua's version. */
#include <lauxlib.h>
#include <lualib.h>

#include "expect.h"

static tw_status own_version(tw_call *call) {
    lua_State *own = call->user;
    EXPECT(luaL_dostring(own, "assert(not pcall(error)) return jit and 'LuaJIT' or _VERSION") == 0);
    tw_value version = tw_text(lua_tostring(own, -1));
    tw_answer(call, &version);
    return TW_SUCCESS;
}

int main(int count, char **arguments) {
    const char *tree =
        "Tree(format: 1, blackboard: {\"theirs\": Text()}, root: Action(lua: "
        "\"bb.theirs = world:own_version() return 7 // 2 == 3 and not pcall(error)\"))";
    lua_State *own = luaL_newstate();
    tw_file file = {"trees/t.ron", tree, strlen(tree)};
    tw_api api;
    tw_runtime runtime;
    tw_agent agent;
    tw_status status;
    tw_value theirs;
    luaL_openlibs(own);
    EXPECT(count == 2 && tw_api_new(TW_ABI_VERSION, "test", &api));
    EXPECT(tw_api_declare(api, &(tw_declaration){.signature = "own_version", .run = own_version, .user = own}));
    EXPECT(tw_open(api, &(tw_options){.project = {NULL, &file, 1}}, &runtime));
    EXPECT(tw_spawn(runtime, &(tw_spawning){.tree = "t"}, &agent) && tw_tick(agent, 0, &status) &&
           status == TW_SUCCESS);
    EXPECT(tw_get(agent, "theirs", &theirs) && strcmp(theirs.as.text, arguments[1]) == 0);
    EXPECT(tw_close(runtime) && tw_api_free(api));
    lua_close(own);
    return 0;
}
