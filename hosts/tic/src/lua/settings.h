/* Put before each of Lua's sources. */

/* As in TIC-80, for math.pow and math.atan2. */
#define LUA_COMPAT_5_2

/* With fixed seeds, `pairs` and `table.sort` give one order in every process. Lua would go on to mix addresses into
   the first, so this returns from that function. */
#define luai_makeseed() 0; return 0x61646974u
#define l_randomizePivot() 0x9e3779b9u

/* Knuth's MMIX generator, in place of the C library's. Its state is the first field of state.rs's `Shared`. */
#define ADIT_RANDOM (**(unsigned long long **)lua_getextraspace(L))
#define l_rand() ((ADIT_RANDOM = ADIT_RANDOM * 6364136223846793005u + 1442695040888963407u) >> 33)
#define l_srand(seed) (ADIT_RANDOM = (seed))
#define L_RANDMAX 2147483647

/* Carts take remainders by the million, and fmod is slow. By a small whole number, each step of this is exact, even
   where the quotient has been rounded up. */
#define luai_nummod(L, a, b, m) { \
  if ((b) >= 1 && (b) <= 1e9 && (b) == (int)(b) && (a) > -1e15 && (a) < 1e15) { \
    (m) = (a) - (double)(long long)((a) / (b)) * (b); \
    if ((m) < 0) (m) += (b); \
    else if ((m) == 0) (m) = (a) * 0; \
  } else { \
    (m) = fmod(a, b); \
    if ((m) * (b) < 0) (m) += (b); \
  } }

/* What ffi.rs relies on. */
#define ADIT_LAYOUT_HOLDS \
  (LUA_TNUMFLT == 3 && LUA_TNUMINT == 19 && sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8 && \
   offsetof(TValue, value_) == 0 && offsetof(TValue, tt_) == 8 && LUA_EXTRASPACE == sizeof(void *) && \
   offsetof(lua_State, top) == sizeof(void *) + 8 && \
   offsetof(lua_State, ci) == offsetof(lua_State, top) + 2 * sizeof(void *) && \
   offsetof(CallInfo, func) == 0 && LUA_REGISTRYINDEX == -1001000)

/* Lua expands this where its own types are known. An array of negative size stops the build. */
#define luai_userstateopen(L) (void)sizeof(char[ADIT_LAYOUT_HOLDS ? 1 : -1])
