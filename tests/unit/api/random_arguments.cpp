#include "api/random_arguments.h"

namespace fp::api {

Call random_call(CallId id, RandomArguments& random) {
  Call call{.id = id};
  const bool known = with_call_type(id, [&]<class T>() { call.arguments = &random.make<T>(); });
  if (!known) throw std::logic_error("no call has the number " + std::to_string(number(id)));
  return call;
}

Bytes encoded(const Call& call) {
  ByteWriter out;
  with_call_type(call.id, [&]<class T>() { encode(out, *static_cast<const T*>(call.arguments)); });
  return out.copy();
}

}  // namespace fp::api
