// Gets the hook into each process that this one starts, before that runs any code of its own.
#pragma once

namespace fp::standin {

void follow_children();

}  // namespace fp::standin
