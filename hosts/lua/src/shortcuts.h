/* A script spends its time on globals and on calls of C functions. Lua's interpreter leaves both to other files, where
   the compiler cannot inline them. So it gets the usual cases from here. */
#define LUA_CORE
#include "lprefix.h"
#include "lua.h"
#include "ldo.h"
#include "ltable.h"
#undef LUA_CORE

static inline const TValue *adit_get_(Table *table, TString *name) {
  Node *node = gnode(table, lmod(name->hash, sizenode(table)));
  return keyisshrstr(node) && keystrval(node) == name ? gval(node) : luaH_getshortstr(table, name);
}

static inline CallInfo *adit_call_(lua_State *L, StkId function, int wanted) {
  CallInfo *call = L->ci->next;
  const TValue *callee = s2v(function);
  int count;
  if (!(ttisCclosure(callee) || ttislcf(callee)) || call == NULL || L->hookmask ||
      L->stack_last.p - L->top.p <= LUA_MINSTACK) {
    return luaD_precall(L, function, wanted);
  }
  call->func.p = function;
  call->top.p = L->top.p + LUA_MINSTACK;
  call->nresults = (short)wanted;
  call->callstatus = CIST_C;
  L->ci = call;
  count = (ttislcf(callee) ? fvalue(callee) : clCvalue(callee)->f)(L);
  /* The function may have moved the stack, or changed `nresults` by marking a variable to be closed. */
  if (call->nresults == 0 && !L->hookmask) {
    L->top.p = call->func.p;
    L->ci = call->previous;
  } else if (call->nresults == 1 && count == 1 && !L->hookmask) {
    setobjs2s(L, call->func.p, L->top.p - 1);
    L->top.p = call->func.p + 1;
    L->ci = call->previous;
  } else {
    luaD_poscall(L, call, count);
  }
  return NULL;
}

/* Only in lvm.c is `lvm_c` defined, as nothing. Everywhere else, these come out as Lua's own functions. */
#define ADIT_JOINED(start, end) start##end
#define ADIT_JOIN(start, end) ADIT_JOINED(start, end)
#define luaH_getshortstr ADIT_JOIN(adit_get_, lvm_c)
#define adit_get_lvm_c luaH_getshortstr
#define luaD_precall ADIT_JOIN(adit_call_, lvm_c)
#define adit_call_lvm_c luaD_precall
