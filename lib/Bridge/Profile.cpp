#include "polly/Profile.h"
#include "Host.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Transforms/Utils/SizeOpts.h"
using namespace llvm;

bool polly_profile_is_cold(polly_host *Host, LLVMBasicBlockRef Block) {
  if (!Host->F.hasProfileData())
    return false;
  ProfileSummaryInfo Summary(*Host->F.getParent());
  return shouldOptimizeForSize(unwrap(Block), &Summary,
                               &Host->get<BlockFrequencyAnalysis>(),
                               PGSOQueryType::IRPass);
}
