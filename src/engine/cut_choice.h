// Decides what a cut keeps: the calls, and where each byte that they start from is to be had.
#pragma once

#include "model/survey.h"

namespace fp {

Choice choose_for_cut(const Survey& survey);

}  // namespace fp
