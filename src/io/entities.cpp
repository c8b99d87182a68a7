#include "io/entities.hpp"

#include <utf8proc.h>

#include <array>
#include <charconv>

#include "io/text.hpp"

namespace corrmatch::io {
namespace {

/// A code point, and the names of it and those that follow.
constexpr std::array<std::pair<int, std::string_view>, 6> runs{{
    {'"', "quot - - - amp apos"},
    {'<', "lt - gt"},
    {160,
     "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
     "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest "
     "Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute "
     "Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc "
     "Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute "
     "ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide "
     "oslash ugrave uacute ucirc uuml yacute thorn yuml "},
    {338, "OElig oelig"},
    {913,
     "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho - "
     "Sigma Tau Upsilon Phi Chi Psi Omega "},
    {945,
     "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
     "sigmaf sigma tau upsilon phi chi psi omega "},
}};
constexpr std::size_t longest_name = 8;

/// 0 if there is none.
int code_point(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x") || name.starts_with("#X");
    const char* last = name.data() + name.size();
    int point = 0;
    const bool whole =
        std::from_chars(name.data() + (hex ? 2 : 1), last, point, hex ? 16 : 10).ptr == last;
    return whole && utf8proc_codepoint_valid(point) ? point : 0;
  }
  for (auto [point, names] : runs) {
    for (; !names.empty() && name.size() > 1; ++point) {
      if (take_word(names) == name) return point;
    }
  }
  return 0;
}

}  // namespace

std::string decode_entities(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t length =
        text[at] == '&' ? text.substr(at + 1, longest_name + 1).find(';') : std::string_view::npos;
    const int point =
        length == std::string_view::npos ? 0 : code_point(text.substr(at + 1, length));
    if (point == 0) {
      plain += text[at];
      continue;
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    plain.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
    at += length + 1;
  }
  return plain;
}

}  // namespace corrmatch::io
