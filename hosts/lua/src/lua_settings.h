/* Put before each of Lua's sources. MSVC takes no macro with arguments on its command line. */

/* With fixed seeds, `pairs` and `table.sort` give one order in every process. */
#define luai_makeseed(L) 0x61646974u
#define l_randomizePivot() 0x9e3779b9u

/* Lua takes Windows for C89, and so would find log(x, 2) by a division that rounds otherwise. */
#ifdef _WIN32
#define LUA_LIB
#include "lprefix.h"
#include "luaconf.h"
#undef LUA_LIB
#undef LUA_USE_C89
#endif

/* What api/quick.rs relies on. */
#define ADIT_LAYOUT_HOLDS \
  (LUA_VNUMINT == 3 && LUA_VNUMFLT == 19 && ctb(LUA_VTABLE) == 69 && \
   sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8 && \
   offsetof(TValue, value_) == 0 && offsetof(TValue, tt_) == 8 && \
   (sizeof(TValue) == 8 + sizeof(void *) || sizeof(TValue) == 16) && \
   sizeof(StackValue) == sizeof(TValue) && \
   offsetof(lua_State, top) == sizeof(void *) + 8 && \
   offsetof(lua_State, ci) == offsetof(lua_State, top) + 2 * sizeof(void *) && \
   offsetof(CallInfo, func) == 0)

/* Lua expands this where its own types are known. An array of negative size stops the build. */
#define luai_userstateopen(L) (void)sizeof(char[ADIT_LAYOUT_HOLDS ? 1 : -1])

#include "shortcuts.h"
