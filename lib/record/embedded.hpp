#pragma once

#include <string_view>

/// The files of this folder that run inside other people's tests. The build puts them in.
namespace nearmiss::embedded {

extern const std::string_view kPytestPlugin;
extern const std::string_view kHeader;
extern const std::string_view kDirectionLibrary;
extern const std::string_view kOnlyPlugin;
extern const std::string_view kSiteCustomize;

}  // namespace nearmiss::embedded
