// Binary formats that we do not read. Each refusal names the format and the way round.
#pragma once

#include <string>
#include <string_view>

namespace corrmatch::io {

/// Throws `InputError` if the first bytes are those of such a format.
void refuse_foreign(const std::string& file, std::string_view bytes);
/// Throws `InputError` if a file of this name in an archive shows that it is a workbook.
void refuse_foreign_member(const std::string& file, std::string_view member);

}  // namespace corrmatch::io
