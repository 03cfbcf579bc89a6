
/* A cart spends its time on globals and on calls of C functions. Lua's interpreter leaves both to other files, where
   the compiler cannot inline them. So it gets the usual cases from here. */
#define LUA_CORE
#include "lprefix.h"
#include "lua.h"
#include "ldo.h"
#include "ltable.h"
#undef LUA_CORE

static inline const TValue *adit_get_(Table *table, const TValue *key) {
  if (ttisshrstring(key)) {
    Node *node = gnode(table, lmod(tsvalue(key)->hash, sizenode(table)));
    if (ttisshrstring(gkey(node)) && tsvalue(gkey(node)) == tsvalue(key)) return gval(node);
  } else if (ttisinteger(key) && (lua_Unsigned)ivalue(key) - 1 < table->sizearray) {
    return &table->array[ivalue(key) - 1];
  }
  return luaH_get(table, key);
}

/* It calls no hook, since a cart can set none. */
static inline int adit_call_(lua_State *L, StkId function, int wanted) {
  CallInfo *call = L->ci->next;
  int count;
  if (!ttislcf(function) || call == NULL || L->stack_last - L->top <= LUA_MINSTACK) {
    return luaD_precall(L, function, wanted);
  }
  call->func = function;
  call->top = L->top + LUA_MINSTACK;
  call->nresults = (short)wanted;
  call->callstatus = 0;
  L->ci = call;
  count = fvalue(function)(L);
  if (count == 1 && (wanted == 1 || wanted == LUA_MULTRET)) {
    call->func->value_ = L->top[-1].value_;
    call->func->tt_ = L->top[-1].tt_;
    L->top = call->func + 1;
    L->ci = call->previous;
  } else if (wanted == 0) {
    L->top = call->func;
    L->ci = call->previous;
  } else {
    luaD_poscall(L, call, L->top - count, count);
  }
  return 1;
}

/* Only in lvm.c is `lvm_c` defined, as nothing. Everywhere else, these come out as Lua's own functions. */
#define ADIT_JOINED(start, end) start##end
#define ADIT_JOIN(start, end) ADIT_JOINED(start, end)
#undef luaH_get
#undef luaD_precall
#define luaH_get ADIT_JOIN(adit_get_, lvm_c)
#define luaD_precall ADIT_JOIN(adit_call_, lvm_c)
#define adit_get_lvm_c tic_luaH_get
#define adit_call_lvm_c tic_luaD_precall
